// The spots that have been clicked so far, and the moves that they leave.

export class Selection {
  constructor(moves) {
    this.all = moves;
    this.picked = [];
  }

  // The moves that begin with the first `depth` picks.
  moves(depth = this.picked.length) {
    const start = this.picked.slice(0, depth);
    return this.all.filter(move => start.every((spot, i) => move.clicks[i] === spot));
  }

  // The spots that can follow the first `depth` picks.
  next(depth = this.picked.length) {
    const spots = this.moves(depth).map(move => move.clicks[depth]);
    return new Set(spots.filter(spot => spot !== undefined));
  }

  // The spots that could have been picked instead, each with the latest pick that it would replace.
  alternatives() {
    const found = new Map();
    this.picked.forEach((_, depth) => this.next(depth).forEach(spot => found.set(spot, depth)));
    return found;
  }

  // Returns the move that this click completes, unless another move shares or extends its clicks.
  pick(spot) {
    if (this.next().has(spot)) {
      this.picked.push(spot);
    } else if (this.picked.includes(spot)) {
      this.picked.length = this.picked.lastIndexOf(spot);
      return null;
    } else {
      this.picked.splice(this.alternatives().get(spot), Infinity, spot);
    }
    const [move, other] = this.moves();
    return !other && move.clicks.length === this.picked.length ? move : null;
  }
}
