"""Games that people played: their opponents, and how they did against them."""
