// Download a notebook when the site is opened from the file system. For a file: URL, a browser
// ignores the `download` attribute and displays the raw JSON. Such a link therefore loads
// NAME.ipynb.js instead, a generated script that passes the notebook to `saveAs`.
window.saveAs = (fileName, notebookJson) => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([notebookJson], { type: "application/x-ipynb+json" }));
  link.download = fileName;
  link.click();
};

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[download]");
  if (link instanceof HTMLAnchorElement && /^file:.*\.ipynb$/.test(link.href)) {
    event.preventDefault();
    const script = document.createElement("script");
    script.src = `${link.href}.js`;
    document.head.append(script);
  }
});
