"""The steps inside the proofs, one file to a proof or to a stage of one."""
