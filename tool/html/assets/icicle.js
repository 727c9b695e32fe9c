// The tree of functions and loops as an icicle chart: each lies below its caller, as wide as its total.
// icicle.h describes the data.

class Icicle {
  static rowHeight = 22;
  static leastPixels = 2;
  static leastPixelsForText = 34;

  element = byId('icicle');
  root = JSON.parse(byId('icicle-data').textContent);
  width = 0;
  path = [this.root];  // To the node that fills the width.

  total(node) {
    return Number(node.total[byId('width').value]);
  }

  draw() {
    // A node may have none of the work that has been chosen since the zoom.
    this.path = this.path.filter((node, depth) => depth === 0 || this.total(node) > 0);
    this.width = this.element.clientWidth;
    const whole = this.total(this.path.at(-1)), least = Icicle.leastPixels / this.width;
    const cells = this.path.map((node, depth) => this.cell(this.path.slice(0, depth + 1), 0, 1));
    let rows = this.path.length;
    const addChildren = (path, left) => {
      for (const child of path.at(-1).children.toSorted((a, b) => this.total(b) - this.total(a))) {
        const width = this.total(child) / whole;
        if (!(width >= least)) break;
        cells.push(this.cell([...path, child], left, width));
        rows = Math.max(rows, path.length + 1);
        addChildren([...path, child], left);
        left += width;
      }
    };
    addChildren(this.path, 0);
    this.element.style.height = `${rows * Icicle.rowHeight}px`;
    this.element.replaceChildren(...cells);
    kernels.paint();
    this.describe(this.path.at(-1));
  }

  cell(path, left, width) {
    const node = path.at(-1), top = (path.length - 1) * Icicle.rowHeight;
    const cell = html('button', {
      class: `${node.kind} ${path.length < this.path.length ? 'above' : ''}`,
      style: `left:${100 * left}%;width:${100 * width}%;top:${top}px`,
      title: node.name,
      'data-kernel': node.kernel,
    });
    if (width * this.width >= Icicle.leastPixelsForText)
      cell.append(node.kernel ? html('b', {}, `${node.kernel} `) : '', node.name);
    for (const type of ['mouseover', 'focus']) cell.addEventListener(type, () => this.describe(node));
    cell.addEventListener('click', () => {
      if (!node.children.length) return this.describe(node);
      this.path = path;
      this.draw();
      this.element.children[path.length - 1].focus({preventScroll: true});
    });
    return cell;
  }

  describe(node) {
    const unit = byId('width').value;
    const share = work => `${rounded(100 * Number(work[unit]) / (this.total(this.root) || 1))}%`;
    // The tree is timed with counters, so its times mean something only as shares.
    const figure = work => unit === 'time' ? `${share(work)} of the counted run` :
                                             `${grouped(work[unit])} (${share(work)})`;
    byId('node').replaceChildren(
        html('b', {}, node.name), ' ', html('a', {href: node.link}, node.place ?? ''), html('br'),
        `Entries: ${grouped(node.entries)}. Total ${unit}: ${figure(node.total)}. `,
        `Self: ${figure(node.self)}.`);
  }
}

if (byId('icicle')) {
  const icicle = new Icicle();
  onWidth(icicle.element, () => icicle.draw());
  byId('width').addEventListener('change', () => icicle.draw());
}
