"""How tight each result of the gallery is, from the results of this build."""


def tightness(claims, results):
    lines = ["| Result | Slack | Refuted foil |", "|---|---|---|"]
    for id, claim in claims.items():
        if id.startswith("gallery."):
            slack = results[id].slack
            shown = slack.value if slack.kind == "ratio" else slack.kind
            foil = claim.foil.description if claim.foil else ""
            lines.append(f"| {{verdict}}`{id}` | {shown} | {foil} |")
    return "\n".join(lines)
