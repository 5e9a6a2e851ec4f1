import pytest

from turnstream.contracts.services import PROJECTIONS, READ_MODELS, ReadModel
from turnstream.readmodels.keeper import projection_of
from turnstream.readmodels.projection import Projection


class Forgetful(Projection):
    name = "forgetful"


@pytest.mark.parametrize("model", READ_MODELS, ids=lambda model: model.name)
def test_a_read_model_is_kept_by_code_in_its_own_service(model):
    projection = projection_of(model, None, None)
    assert type(projection).__module__.split(".")[1] == model.service


@pytest.mark.parametrize(("name", "words"), [("forgetful", "must define `erase`"), ("x", "named")])
def test_a_faulty_declaration_is_refused(name, words):
    with pytest.raises(TypeError, match=words):
        projection_of(ReadModel(name, PROJECTIONS, f"{__name__}:Forgetful"), None, None)
