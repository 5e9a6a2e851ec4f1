"""The OpenAPI document is exact enough to generate the web client's types from."""

import json
import re

import pytest

from turnstream.gateway.app import openapi_document


@pytest.fixture(scope="module")
def document():
    return openapi_document().decode()


@pytest.fixture(scope="module")
def schemas(document):
    return json.loads(document)["components"]["schemas"]


def test_every_reference_leads_to_a_schema(document, schemas):
    references = set(re.findall(r'"(#/[^"]+)"', document))
    assert references
    assert references <= {f"#/components/schemas/{name}" for name in schemas}


def test_a_default_is_required_in_an_answer_that_always_has_it(schemas):
    assert "resigned" in schemas["Occupant"]["required"]


def test_a_default_is_optional_in_a_request_and_in_an_answer_that_omits_it(schemas):
    assert "sit" not in schemas["NewTable"]["required"]
    assert "undo" not in schemas["View"]["required"]


def test_an_audits_verdict_has_its_fields(schemas):
    assert schemas["Inspection"]["properties"]["verdict"]["$ref"].endswith("/Verdict")
    assert "signer" in schemas["Verdict"]["required"]


def test_the_frames_of_both_directions_are_described(schemas):
    assert "watch" in schemas["ClientFrame"]["discriminator"]["mapping"]
    assert "update" in schemas["ServerFrame"]["discriminator"]["mapping"]
