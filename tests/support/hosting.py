"""A local HTTP server for one web app. A test can publish an update, or simulate an outage."""

import mimetypes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from pipeline.site import web_app

BASE_PATH = "/hotdice/play/"  # a project's site is not at the root of its host


class PageServer:
    """A context manager that serves the app of `rule_set` at `url` while `is_online` is true."""

    def __init__(self, rule_set):
        self.files = web_app.build_app(rule_set)
        self.page_name = f"{rule_set.name}.html"
        self.is_online = True
        page_server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if not page_server.is_online:
                    return  # close the connection without a response
                content = page_server.files.get(self.path.removeprefix(BASE_PATH))
                if content is None:
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "text/plain")
                self.send_header("Content-Length", str(len(content)))
                # Disable the HTTP cache, so that only the service worker can serve files offline.
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}{BASE_PATH}{self.page_name}"

    def __enter__(self):
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def publish_release(self, title, served_content=None):
        """Publish a page with `title`. If `served_content` is given, serve it instead of the page.

        The service worker always has the digest of the published page.
        """
        *cached_names, worker_name = self.files
        title_markup = f"<title>{title}</title><title>".encode()
        page = self.files[self.page_name].replace(b"<title>", title_markup)
        release_files = {name: self.files[name] for name in cached_names} | {self.page_name: page}
        self.files[worker_name] = web_app.build_service_worker(release_files)
        self.files[self.page_name] = served_content or page
