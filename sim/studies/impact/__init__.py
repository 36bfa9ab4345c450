"""What each move is worth: experiments in which one seat is kept from it, or made to take it."""
