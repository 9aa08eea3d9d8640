from ..signing.files import write_atomic as write_atomic
