/** The search index, which pipeline/site/search.py writes. */
declare var searchIndex: {
  page: string;
  title: string;
  blocks: [anchor: string, text: string, kind: "heading" | "prose" | "code"][];
}[];

/** Defined by Sphinx's language_data.js. */
declare var Stemmer: new () => { stemWord(word: string): string };

interface Window {
  MathJax?: { startup?: { promise: Promise<void> } };
  /** Download a notebook. Defined by save.js. */
  saveAs: (fileName: string, notebookJson: string) => void;
}
