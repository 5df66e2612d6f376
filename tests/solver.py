"""A scripted solver that makes given moves and then answers, in a run of one sub-question."""

import re

from tests.servers import sub_question, turn

ASKED = "What does the desk need to know of Norvik Cells?"


def script(model, *moves, answer="", cite="", question=ASKED):
    """A move is (action, argument) or (action, argument, text to cite). `{Label}` in an argument is that element.

    It answers only if a sentence has `cite`. Returns its replies, as they come.
    """
    replies = []

    def solve(call):
        made = len(re.findall(r"^\d+\. (?!SEARCH_)[A-Z_]+ ", call.prompt, re.MULTILINE))
        at = made + ("Earlier steps:" in call.prompt)
        if at < len(moves):
            action, argument, *cited = moves[at]
            if action in ("CLICK", "TYPE", "SELECT"):
                argument = re.sub(r"\{(.*)\}", lambda name: element(call, name[1]), argument)
            reply = turn(
                action, argument, evidence=call.cite(*cited), summary=f"Nothing yet, so on to {argument[:40]}."
            )
        else:
            reply = turn(answer=answer, evidence=call.cite(cite)) if cite and call.cite(cite) else turn()
        replies.append(reply)
        return reply

    def report(call):
        claims = [{"text": answer, "evidence": call.cite(cite)}] if cite and call.cite(cite) else []
        return {"claims": claims, "answer": answer if claims else ""}

    model.on("plan", {"questions": [sub_question(question)]})
    model.on("solve", solve)
    model.on("report", report)
    return replies


def element(call, label):
    found = re.search(rf'^(e\d+) [\w ]+ "{re.escape(label)}', call.prompt, re.MULTILINE)
    return found[1] if found else "e999"


def problems(run):
    return [move.problem for move in run.node("n1").trail if move.problem]
