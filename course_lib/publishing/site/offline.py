"""The service worker that keeps a hosted site in the browser, for reading with no network."""

import json
from hashlib import sha256
from pathlib import Path

from course_lib.publishing.site.notebooks import TEMPLATES

WORKER = "offline-worker.js"
# These are kept at the first visit. A lesson is too heavy for that, and is kept when it is opened.
KEPT = ("index.html", "practice/**/*", "_static/**/*.css", "_static/**/*.js")


def write_worker(site: Path) -> None:
    """Call this last. The worker changes when any file does, so a browser starts afresh."""
    edition = sha256()
    for path in sorted(filter(Path.is_file, site.rglob("*"))):
        edition.update(path.relative_to(site).as_posix().encode() + path.read_bytes())
    kept = (path for pattern in KEPT for path in site.glob(pattern) if path.is_file())
    files = json.dumps(sorted(path.relative_to(site).as_posix() for path in kept))
    script = TEMPLATES.get_template(WORKER).render(edition=edition.hexdigest()[:16], files=files)
    (site / WORKER).write_text(script, encoding="utf-8")
