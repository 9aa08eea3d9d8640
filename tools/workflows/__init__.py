"""The shipped workflows and blueprints, as code. Each module here with `build()` yields some."""
