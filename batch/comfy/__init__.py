"""Running a saved ComfyUI workflow over a list, through the server's HTTP interface."""
