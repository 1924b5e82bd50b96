// The order of search results. Sphinx takes these in place of its own weights.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,

  // A lesson with the word in a heading comes first, then the glossary, then the lessons that only
  // mention it. The other pages follow, and the library's names are last.
  score: ([page, , , , score]) => {
    if (/^notebooks\/\d/.test(page)) return 3000 + score;
    if (page === "docs/glossary") return 3000 + Scorer.term + 1;
    if (page.startsWith("api/")) return score;
    return (page.startsWith("docs/reference/") ? 1000 : 2000) + score;
  },
};
