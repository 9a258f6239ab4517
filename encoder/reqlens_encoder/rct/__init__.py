"""The four networks of RCT (Dai et al., Mathematics 11(2):315, 2023)."""
