"""Other tools' formats: POSE_KEYPOINT, `.pose` and ELAN `.eaf`."""
