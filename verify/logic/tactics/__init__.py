"""Ways to drive the kernel. A mistake here can make a proof fail, and cannot make one pass."""
