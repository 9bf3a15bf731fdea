"""Parameter Store, and the services that only keep what they are handed until a test takes it."""

import json
from datetime import UTC, datetime, timedelta

from tests.harness.memory.errors import error


class Parameters:
    def __init__(self):
        self.values = {}

    def get_parameter(self, request):
        if request["Name"] not in self.values:
            raise error("ParameterNotFound")
        return {"Parameter": {"Name": request["Name"], "Value": self.values[request["Name"]]}}

    def put_parameter(self, request):
        if request["Name"] in self.values and not request.get("Overwrite"):
            raise error("ParameterAlreadyExists")
        self.values[request["Name"]] = request["Value"]
        return {}

    def delete_parameter(self, request):
        if self.values.pop(request["Name"], None) is None:
            raise error("ParameterNotFound")
        return {}

    def get_parameters_by_path(self, request):
        names = [name for name in sorted(self.values) if name.startswith(f"{request['Path']}/")]
        return {"Parameters": [{"Name": name} for name in names]}


class Queue:
    """SQS and Scheduler. Each entry of the two lists is when a message is due, and its body."""

    def __init__(self, clock):
        self.clock = clock
        self.messages, self.schedules = [], []
        self._names = {}

    def send_message(self, request):
        assert 0 <= request["DelaySeconds"] <= 900
        due = self.clock.now() + timedelta(seconds=request["DelaySeconds"])
        self.messages.append((due, request["MessageBody"]))
        return {"MessageId": "1"}

    def create_schedule(self, request):
        now = self.clock.now()
        name = expression, body = request["ScheduleExpression"], request["Target"]["Input"]
        if self._names.get(name, now) > now:
            raise error("ConflictException", 409)
        self._names[name] = due = datetime.fromisoformat(expression[3:-1]).replace(tzinfo=UTC)
        self.schedules.append((due, body))
        return {"ScheduleArn": "arn"}


class Bus:
    def __init__(self):
        self.events = []

    def list_rules(self, request):
        return {"Rules": [{"Name": "everything", "EventPattern": '{"source": ["greenroom"]}'}]}

    def put_events(self, request):
        assert len(request["Entries"]) <= 10
        self.events += [json.loads(entry["Detail"]) for entry in request["Entries"]]
        return {"Entries": [{"EventId": "1"} for _ in request["Entries"]]}
