"""The evaluation: the pipeline against exact truth, and illustrations against references."""
