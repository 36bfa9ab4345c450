"""Every bot against every other: is there a dominant strategy?"""
