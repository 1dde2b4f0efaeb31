import pytest

from tests.downloads import uv
from tests.repository import commit_working_tree


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    return commit_working_tree(tmp_path_factory.mktemp("clone"))


@pytest.fixture(scope="session")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, clone)
    return next(folder.glob("*.whl"))
