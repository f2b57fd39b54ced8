"""The policy that is evaluated, drawn so that it can be changed by clicking."""
