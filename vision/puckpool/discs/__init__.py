"""Finding the pucks and the striker in one picture: `finder` is the way in, and `disc` is what comes out."""
