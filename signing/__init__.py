"""Video frames, tracking, segmentation, movement and masks. Needs neither ComfyUI nor torch."""
