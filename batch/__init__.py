"""A whole list of signs in one run: jobs, workers, the output folder and its reports."""
