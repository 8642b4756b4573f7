"""A scene that has been through LibreOffice Calc or pandas gives the same film."""

from pathlib import Path

import pandas as pd
import pytest

LOCALE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{}</value></prop></item></oor:items>"""


@pytest.mark.parametrize(
    ("locale", "flag", "options"),
    [
        # The separator, the quote, the encoding, the first row, no formats, and the language.
        ("en-US", "", "44,34,76,1,,1033"),
        ("de-DE", "--decimal-comma", "59,34,76,1,,1031"),
    ],
)
def test_calc_changes_no_sample_and_no_classic_film(sh, locale, flag, options):
    names = [line.split()[0] for line in sh("datagen new").splitlines()]
    sh("mkdir -p before profile/user")
    Path("profile/user/registrymodifications.xcu").write_text(LOCALE.format(locale))
    for name in names:
        sh(f"datagen new {name} {flag} > before/{name}.csv")
    sh("datagen before/classic.csv input.csv --frames 5")
    film = Path("input.csv").read_text()
    Path("before/input.csv").write_text(film.replace(",", ";") if flag else film)
    sh(
        f"soffice -env:UserInstallation={Path('profile').absolute().as_uri()} --headless "
        f"--infilter=CSV:{options} --convert-to 'csv:Text - txt - csv (StarCalc):{options}' "
        "--outdir after before/*.csv"
    )
    assert Path("after/gas.csv").read_text() != Path("before/gas.csv").read_text()
    sh("play diff input.csv after/input.csv")
    for name in names:
        sh(f"datagen new {name} > clean.csv; datagen clean.csv clean.flip --frames 2")
        sh(f"datagen after/{name}.csv saved.flip --frames 2; play diff clean.flip saved.flip")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"index": False},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig", "quoting": 1, "float_format": "%.6E"},
    ],
)
def test_pandas_changes_no_bare_table(sh, options):
    Path("clean.csv").write_text(
        "name,x,y,vx,radius,count,fixed,color\n"
        "Zoë,100,200.5,30,8,,,#ff8800\n"
        "post,300,200,,20,,true,teal\n"
        "dust,,,-20.25,2,12,false,\n"
    )
    pd.read_csv("clean.csv").to_csv("saved.csv", **options)
    sh("datagen clean.csv clean.flip; datagen saved.csv saved.flip")
    sh("play diff clean.flip saved.flip")


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_workbook_from_calc_gives_the_film_of_its_csv(sh, kind):
    names = ["cradle", "sprites", "vase", "dominoes", "classic"]
    for name in names:
        sh(f"datagen new {name} > {name}.csv")
    Path("formula.csv").write_text("x,y,vx\n100,200,=A2/8\n")
    Path("wrong.csv").write_text("\n,x,y\n,100,=1/0\n")
    profile = Path("profile").absolute().as_uri()
    sh(
        f"soffice -env:UserInstallation={profile} --headless --convert-to {kind} "
        "--infilter=CSV:44,34,76,1,,1033,false,false,false,false,false,-1,true *.csv"
    )
    for name in names:
        sh(f"datagen {name}.csv a.flip --frames 2; datagen {name}.{kind} b.flip --frames 2")
        sh("play diff a.flip b.flip")
    assert ",12.5," in sh(f"datagen formula.{kind} - --frames 0 | play table -")
    assert "cell C3" in sh(f"! datagen check wrong.{kind} 2>&1")
