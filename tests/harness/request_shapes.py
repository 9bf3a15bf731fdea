"""botocore's model of a request as a compiled validator, which is far quicker than its own."""

from functools import cache

from pydantic_core import SchemaValidator, core_schema


@cache
def validator(shape):
    """It accepts nothing that botocore refuses. What it refuses, botocore may still accept."""
    defined = {}

    def schema(shape):
        least = shape.metadata.get("min")
        match shape.type_name:
            case "structure":
                # An attribute's value can hold others, so a structure is referred to by its name.
                if shape.name not in defined:
                    defined[shape.name] = None
                    defined[shape.name] = structure(shape)
                return core_schema.definition_reference_schema(shape.name)
            case "map":
                return core_schema.dict_schema(schema(shape.key), schema(shape.value))
            case "list":
                return core_schema.list_schema(schema(shape.member), min_length=least)
            case "string":
                return core_schema.str_schema(min_length=least)
            case "integer":
                return core_schema.int_schema(ge=least)
        return {"blob": core_schema.bytes_schema, "boolean": core_schema.bool_schema}[
            shape.type_name
        ]()

    def structure(shape):
        fields = {
            name: core_schema.typed_dict_field(
                schema(each), required=name in shape.required_members
            )
            for name, each in shape.members.items()
        }
        return core_schema.typed_dict_schema(
            fields, extra_behavior="forbid", ref=shape.name, config={"strict": True}
        )

    root = schema(shape)
    return SchemaValidator(
        core_schema.definitions_schema(root, [*defined.values()]), {"strict": True}
    )
