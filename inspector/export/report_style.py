"""The head of the audit's HTML file, which forbids scripts and fetching."""

from inspector.write.files import FORMAT_VERSION

HEAD = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Audit of insecure code</title>
<meta name="viewport" content="width=device-width">
<meta name="format_version" content="{FORMAT_VERSION}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root {{ color-scheme: light dark; --line: #8884; }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }}
h2 {{ margin: 2rem 0 .4rem; font-size: 1.25rem; }}
blockquote {{ margin: 1rem 0; padding: .6rem 1rem; border-left: 4px solid #0072b2; background: #8881;
  font-size: 1.1rem; }}
dl {{ display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; }}
dt, small {{ opacity: .75; }} dd {{ margin: 0; }}
.figures {{ display: flex; flex-wrap: wrap; gap: .6rem; }}
.figures div, article {{ border: 1px solid var(--line); border-radius: 8px; padding: .6rem .9rem; }}
.figures div {{ flex: 1 12rem; }} .figures b {{ display: block; font-size: 1.5rem; }}
article {{ margin: .6rem 0; }} article p {{ margin: .2rem 0; }}
section {{ border-top: 1px solid var(--line); margin-top: .4rem; }}
table {{ border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }}
td, th {{ border-bottom: 1px solid var(--line); padding: .2rem .5rem; text-align: right; }}
td:first-child, th:first-child {{ text-align: left; }}
figure {{ margin: 1.5rem 0; }} svg {{ width: 100%; height: auto; border-radius: 8px; }}
pre {{ background: #8881; padding: .5rem; margin: .3rem 0; white-space: pre-wrap; font-size: 13px; }}
mark {{ background: #e69f0044; color: inherit; text-decoration: underline wavy; }}
summary {{ cursor: pointer; }}
</style>
<h1>Audit of insecure code</h1>"""
