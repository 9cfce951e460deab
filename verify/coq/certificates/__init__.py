"""Finding the certificates that ``prelude/Certificates.v`` checks. None of this needs trust."""
