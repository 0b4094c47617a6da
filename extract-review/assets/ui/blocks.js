// Draws only the blocks of a long list that are in sight or near it: the rows of a table, or the pages of a document.

/** @typedef {{draw: () => void, clear: () => void}} Block */

export class Blocks {
  /** @type {Map<Element, Block>} */
  #blocks = new Map();
  /** @type {Set<Element>} */
  #drawn = new Set();
  #observer;

  /** @param {Element} scroller */
  constructor(scroller) {
    const meet = (/** @type {IntersectionObserverEntry} */ { target, isIntersecting }) => {
      if (isIntersecting) this.draw(target);
      else if (!target.contains(document.activeElement) && this.#drawn.delete(target))
        this.#blocks.get(target)?.clear();
    };
    this.#observer = new IntersectionObserver((entries) => entries.forEach(meet), {
      root: scroller,
      rootMargin: '600px',
    });
  }

  /** @param {Element} element @param {Block} block */
  add(element, block) {
    this.#blocks.set(element, block);
    this.#observer.observe(element);
  }

  /** Draws a block now, wherever it is. @param {Element} element */
  draw(element) {
    const block = this.#blocks.get(element);
    if (!block || this.#drawn.has(element)) return;
    this.#drawn.add(element);
    block.draw();
    // A new observation replaces one that is on its way, and says that the block is out of sight.
    this.#observer.unobserve(element);
    this.#observer.observe(element);
  }

  reset() {
    this.#observer.disconnect();
    this.#blocks.clear();
    this.#drawn.clear();
  }
}
