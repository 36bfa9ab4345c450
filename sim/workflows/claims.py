"""Testing planned claims, and writing what they show into their run's folder."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from sim.report.claims_json import to_json
from sim.studies.auto.strength import as_played
from sim.studies.claims.conclusions import find
from sim.studies.claims.played import Games
from sim.studies.claims.request import Study
from sim.studies.claims.results import Findings
from sim.studies.claims.with_auto import settle_claims
from sim.sweep.folder import slug
from sim.sweep.plan import new_manifest
from sim.sweep.session import Options, Session, open_session, prepare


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


def run_studies(studies: Sequence[Study], options: Options) -> list[tuple[Path, Findings]]:
    """Each study's folder and findings. A refusal comes before any folder is touched."""
    for study in studies:
        prepare(study.game, {v.key: v for claim in study.claims for v in claim.variants}.values())
    done = []
    with ExitStack() as stack:
        sessions = _open(studies, options, stack)
        for study, session in zip(studies, sessions, strict=True):
            run = session.run
            settle_claims(study, session)
            games = Games(run.manifest, run.scan, session.play)
            findings = replace(find(study, games), manifest=as_played(run.manifest, games.read))
            session.close()
            document = json.dumps(to_json([findings]), indent=1, allow_nan=False)
            run.write("claims.json", document + "\n")
            if options.pages:
                from sim.report.pages.claims import write_report

                write_report(run, findings)
            done.append((run.path, findings))
    return done
