import pytest
from hypothesis import HealthCheck, settings

from core.engine.documents import job_for
from core.engine.job import Cell, Job
from core.engine.pool import shared_pool

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def run():
    """Runs a document in a worker and returns its trace."""
    return lambda document: shared_pool().run(job_for(document), allow_unconfined=True)


@pytest.fixture(scope="session")
def run_script():
    """Runs Python source in a worker and returns its trace."""
    return lambda source: shared_pool().run(
        Job(kind="script", cells=(Cell(name="graph.py", source=source),)), allow_unconfined=True
    )
