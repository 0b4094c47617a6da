// What a reviewer can do and see, for a test's steps. It knows the page only by its elements.
addEventListener('load', () => {
  const result = {};
  addEventListener('error', event => (result.error = event.message));
  const all = selector => [...document.querySelectorAll(selector)];
  const text = selector => all(selector).map(node => node.textContent).join('');
  const press = (...keys) => {
    for (const key of keys) {
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }));
    }
  };
  const type = (value, input = document.activeElement) => {
    input.value = value;
    input.dispatchEvent(new Event('input', { bubbles: true }));
  };
  // The highlighted place, in brackets within its line.
  const highlighted = () => {
    const page = all('mark.chosen')[0]?.parentNode.childNodes ?? [];
    const pieces = [...page].map(node => (node.matches?.('.chosen') ? `[${node.textContent}]` : node.textContent));
    return pieces.join('').replaceAll('][', '').split('\n').find(line => line.includes('[')) ?? null;
  };
  let copied;
  navigator.clipboard.writeText = async words => (copied = words);
  try {
    result.value = (() => { STEPS })();
  } catch (error) {
    result.error = error.stack;
  }
  const block = Object.assign(document.createElement('script'), { type: 'application/json', id: 'result' });
  block.append(JSON.stringify(result).replaceAll('<', '\\u003c'));
  document.body.append(block);
});
