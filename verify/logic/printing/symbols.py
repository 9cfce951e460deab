"""The symbols of LaTeX and the AMS packages that a formula may use, and their characters."""

import unicodedata
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["plain", "sum", "product", "relation", "function", "open", "close", "gap"]

_TABLES: dict[Role, str] = {
    "plain": (
        "αalpha βbeta γgamma δdelta εvarepsilon εepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta "
        "ιiota κkappa λlambda µmu μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau "
        "υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma "
        "ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell ∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists "
        "∅emptyset ∅varnothing ¬neg ¬lnot ⊤top ⊥bot ′prime ⋆star ∗ast †dagger …dots …ldots "
        "⋯cdots ⋮vdots ⋱ddots ‖| ‖Vert |vert √surd ℵaleph ℏhbar ∠angle □square ■blacksquare "
        "✓checkmark △triangle •bullet %% ## && __"
    ),
    "sum": "±pm ∓mp ∪cup ∩cap ∖setminus ∨vee ∨lor ∧wedge ∧land ⊕oplus",
    "product": "·cdot ⋅cdot ×times ÷div ∘circ ⊗otimes ⊙odot",
    "relation": (
        "≤le ≤leq ⩽leqslant ≥ge ≥geq ⩾geqslant ≠ne ≠neq ≈approx ∼sim ≃simeq ≅cong ≡equiv ≍asymp "
        "∝propto ≪ll ≫gg ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ∈in ∉notin ∋ni ⊂subset "
        "⊆subseteq ⊃supset ⊇supseteq →to →rightarrow ←gets ←leftarrow ↔leftrightarrow ↦mapsto "
        "⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟹implies ⟹Longrightarrow ⟺iff ⟶longrightarrow "
        "⟺Longleftrightarrow ↑uparrow ↓downarrow |mid ∥parallel ⟂perp ≜triangleq :colon ⊢vdash "
        "≰nleq ≱ngeq"
    ),
    "function": "∑sum ∏prod ∫int ⋃bigcup ⋂bigcap ⋀bigwedge ⋁bigvee",
    "open": "{{ {lbrace ⟨langle ⌊lfloor ⌈lceil |lvert ‖lVert",
    "close": "}} }rbrace ⟩rangle ⌋rfloor ⌉rceil |rvert ‖rVert",
}
_FUNCTIONS = (
    "arccos arcsin arctan arg cos cosh cot coth deg det dim exp gcd inf ker lg lim liminf limsup "
    "ln log max min Pr sin sinh sup tan tanh"
)
_GAPS = {",": " ", ";": " ", ":": " ", " ": " ", "!": "", "quad": " ", "qquad": " "}

SYMBOLS: dict[str, tuple[str, Role]] = {
    **{"\\" + word[1:]: (word[0], role) for role, row in _TABLES.items() for word in row.split()},
    **{"\\" + name: (name, "function") for name in _FUNCTIONS.split()},
    **{"\\" + name: (gap, "gap") for name, gap in _GAPS.items()},
    r"\epsilon": ("ε", "plain"),
    r"\bmod": ("mod", "sum"),
    **{sign: (sign, "relation") for sign in "=<>:"},
    **{sign: (sign, "open") for sign in "(["},
    **{sign: (sign, "close") for sign in ")]"},
    "+": ("+", "sum"),
    "-": ("−", "sum"),
    "'": ("′", "plain"),
    "~": (" ", "gap"),
}
"""For each token, its character and its role in spacing."""

COMMANDS = {
    word[0]: "\\" + word[1:]
    for row in reversed(_TABLES.values())
    for word in reversed(row.split())
    if not word[0].isascii()
} | {"−": "-", "ε": r"\epsilon"}
"""For each character beyond ASCII, the token that prints it."""

ACCENTS = {
    r"\hat": "\u0302", r"\widehat": "\u0302", r"\tilde": "\u0303", r"\widetilde": "\u0303",
    r"\bar": "\u0304", r"\overline": "\u0305", r"\dot": "\u0307", r"\ddot": "\u0308",
    r"\check": "\u030c", r"\breve": "\u0306", r"\vec": "\u20d7", r"\underline": "\u0332",
}  # fmt: skip
ALPHABETS = {r"\mathcal": "SCRIPT", r"\mathbb": "DOUBLE-STRUCK", r"\mathfrak": "FRAKTUR"}
FONTS = (*ALPHABETS, r"\mathrm", r"\mathbf", r"\mathit", r"\mathsf", r"\mathtt", r"\boldsymbol")
FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac")
BINOMIALS = (r"\binom", r"\tbinom", r"\dbinom")
ARGUMENTS = dict.fromkeys((*ACCENTS, *FONTS, r"\sqrt", r"\operatorname", r"\operatorname*"), 1)
ARGUMENTS |= dict.fromkeys((*FRACTIONS, *BINOMIALS), 2)
"""How many arguments each command takes."""
DELIMITERS = {*"|./", r"\|", r"\vert", r"\Vert"}
DELIMITERS |= {token for token, (_, role) in SYMBOLS.items() if role in ("open", "close")}


def styled(letter: str, font: str) -> str:
    """The character for a letter in one of ``ALPHABETS``, where Unicode has one."""
    case = "CAPITAL" if letter.isupper() else "SMALL"
    tail = f"{ALPHABETS[font]} {'DIGIT ONE' if letter == '1' else f'{case} {letter.upper()}'}"
    for name in f"MATHEMATICAL {tail}", tail:
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter
