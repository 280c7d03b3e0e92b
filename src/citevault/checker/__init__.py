"""Is this claim supported by that evidence?"""
