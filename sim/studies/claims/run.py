"""Testing planned claims, and writing what they show into their run's folder."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.report.claims_json import to_json
from sim.studies.claims.conclusions import conclude
from sim.studies.claims.judging import judge
from sim.studies.claims.played import Games
from sim.studies.claims.proofs import Solver
from sim.studies.claims.request import Study
from sim.studies.claims.results import Findings
from sim.sweep.folder import slug
from sim.sweep.plan import new_manifest
from sim.sweep.session import Options, Session, open_session
from sim.sweep.workers import interruptibly


def find(study: Study, games: Games) -> Findings:
    """Test every claim of a study. A note on the rules that all its claims have is shown once."""
    results = judge(study.claims, games)
    solver = None if study.quick else Solver(study.game)
    notes = {c: list(dict.fromkeys(n for v in c.variants for n in v.notes)) for c in study.claims}
    played = [notes[claim] for claim in study.claims if claim.variants] or [[]]
    common = [note for note in played[0] if all(note in others for others in played)]
    claims = []
    for claim in study.claims:
        checks = [results[check] for check in claim.checks]
        own = [note for note in notes[claim] if note not in common]
        claims.append(conclude(claim, checks, games, solver, own))
    about = study.game.name, study.title, study.seed, study.command, study.quick
    return Findings(*about, sum(games.read.values()), claims, common)


def _prepare(study: Study) -> None:
    for variant in {v.key: v for claim in study.claims for v in claim.variants}.values():
        study.game.prepare(study.game.rules(variant.rules), tuple(variant.bots))


def _open(studies: Sequence[Study], options: Options, stack: ExitStack) -> list[Session]:
    """Several studies each get a folder of their own, inside --out if that is given."""
    sessions, taken = [], Counter[str]()
    for study in studies:
        inside = options.out is not None and len(studies) > 1
        name = slug(study.game.name) if inside else study.name
        taken[name] += 1
        name += f".{taken[name]}" * (taken[name] > 1)
        own = replace(options, out=options.out / name) if options.out and inside else options
        manifest = new_manifest(study.game, study.title, study.seed, study.command, kind="claims")
        sessions.append(stack.enter_context(open_session(study.game, manifest, name, own)))
    return sessions


def run_studies(
    studies: Sequence[Study], options: Options, pages: bool
) -> list[tuple[Path, Findings]]:
    """Each study's folder and findings. A refusal comes before any folder is touched."""
    for study in studies:
        interruptibly(partial(_prepare, study))
    done = []
    with ExitStack() as stack:
        for study, session in zip(studies, _open(studies, options, stack), strict=True):
            run = session.run
            findings = find(study, Games(run.manifest, run.scan, session.play))
            session.close()
            document = json.dumps(to_json([findings]), indent=1, allow_nan=False)
            run.write("claims.json", document + "\n")
            if pages:
                from sim.report.pages.claims import write_report

                write_report(run, findings)
            done.append((run.path, findings))
    return done
