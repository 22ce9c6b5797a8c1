"""Terms as typed, their sorts, and the plain syntax."""
