"""Line art, ink strokes, movement marks, layout and output. Needs no ComfyUI."""
