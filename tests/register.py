"""A register of plants whose rows a script draws. The answer lies behind a filter, on the second page."""

import json
from urllib.parse import parse_qs, urlsplit

from tests.solver import script

QUESTION = "How many megawatt hours did the Tromsdal plant make in 2023?"
ANSWER = "The Tromsdal plant made 8,642 megawatt hours in 2023."
ROW = "| Tromsdal | North | 2023 | 8,642 |"
DIRECT = [("SELECT", "{Region} North"), ("TYPE", "{Year} 2023"), ("CLICK", "{Apply}"), ("CLICK", "{Next}")]

PAGE = """<!doctype html><html><head><title>Plant register</title>
<meta property="article:published_time" content="2024-02-01">
<style>body { font: 16px sans-serif; margin: 2rem }
td, th { padding: .5rem 2rem .5rem 0; text-align: left }</style></head>
<body><nav><a href="/about">About</a></nav><h1>Plant register</h1><div id="app"></div>
<script>
let page = 1;
app.innerHTML = `<label>Region <select id="region"><option>South<option>North<option>West</select></label>
  <label>Year <input id="year" value="2021"></label> <button id="apply">Apply</button>
  <table id="rows"></table><button id="next">Next</button>`;
async function draw() {
  const found = await (await fetch(`/rows?region=${region.value}&year=${year.value}&page=${page}`)).json();
  rows.innerHTML = "<tr><th>Plant<th>Region<th>Year<th>Megawatt hours</tr>"
    + found.map(row => `<tr><td>${row.join("<td>")}</tr>`).join("");
}
apply.onclick = () => { page = 1; draw(); };
next.onclick = () => { page += 1; draw(); };
draw();
</script></body></html>"""


def serve(site):
    def rows(request):
        region, year, page = (parse_qs(urlsplit(request.path).query)[name][0] for name in ("region", "year", "page"))
        found = [
            [f"{region}field {page}{letter}", region, year, f"{900 + 37 * at:,}"]
            for at, letter in enumerate("ABCDEFGHIJKLMNOPQRST")
        ]
        if (region, year, page) == ("North", "2023", "2"):
            found[7] = ["Tromsdal", region, year, "8,642"]
        request.reply(200, {"Content-Type": "application/json"}, json.dumps(found).encode())

    site.routes["/rows"] = rows
    site.serve("/about", "<title>About</title><p>The register lists what each plant made in a year.</p>")
    return site.serve("/register", PAGE)


def visit(model, site, moves=DIRECT):
    return script(model, ("OPEN_PAGE", serve(site)), *moves, answer=ANSWER, cite="8,642", question=QUESTION)
