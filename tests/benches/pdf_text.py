"""The processor time that the text of PDFs takes, here and in PDFium. It needs `pip install pypdfium2`.

    python3 tests/benches/pdf_text.py ../shared/data/longlistbench/pdf/*.pdf
"""

import json
import resource
import subprocess
import sys
import time

import pypdfium2

ROUNDS = 15


def build():
    command = "cargo build --release -p extract-tests --features engine --example read_files --message-format json"
    messages = subprocess.run(command.split(), check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return next(path for line in reversed(messages) if (path := json.loads(line).get("executable")))


def children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(program, files):
    """Seconds for the whole process, and bytes of text."""
    start = children_time()
    size = int(subprocess.run([program, *files], check=True, stdout=subprocess.PIPE).stdout)
    return children_time() - start, size


def pdfium(files):
    """Seconds without the start of Python and the loading of PDFium, and bytes of text."""
    start, size = time.process_time(), 0
    for file in files:
        document = pypdfium2.PdfDocument(file)
        for page in document:
            size += len(page.get_textpage().get_text_range().encode())
            page.close()
        document.close()
    return time.process_time() - start, size


def compare(program, files):
    """The two take turns, and each is given its least time: other work on the machine only ever adds to it."""
    rounds = [(ours(program, files), pdfium(files)) for _ in range(ROUNDS)]
    (own, own_size), (peer, peer_size) = map(min, zip(*rounds))
    print(f"extract: {own * 1e3:.0f} ms for {own_size} bytes of text")
    print(f"PDFium {pypdfium2.PDFIUM_INFO}: {peer * 1e3:.0f} ms for {peer_size} bytes of text")
    print(f"ratio: {own / peer:.2f}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    compare(build(), sys.argv[1:])
