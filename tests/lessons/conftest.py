import pytest

from core.engine.documents import job_for
from core.findings import diagnose
from core.lessons import judging


@pytest.fixture(scope="session")
def judge(run):
    def findings(scenario):
        return diagnose(job_for(scenario)).findings

    return lambda exercise, scenario: judging.judge(exercise, scenario, run, findings)
