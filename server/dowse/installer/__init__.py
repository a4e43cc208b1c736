"""Fills the private environment that an editor has made for Dowse.

It runs from the wheel or the clone before anything is installed, so it imports only the standard library until then.
"""
