import httpx

PIP = ["mlflow==3.19.0"]
QUIET = ["MLFLOW_DISABLE_TELEMETRY=true", "MLFLOW_MODEL_CATALOG_URI=", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false"]
RUNS = ["baseline", "deeper-trees", "broken-input"]


def prepare(place):
    """The runs are added once the server listens."""


def server(place):
    options = ["--host=127.0.0.1", f"--port={place.port}", "--workers=1", "--backend-store-uri=sqlite:///mlflow.db"]
    return ["env", *QUIET, place.tools / "bin/mlflow", "server", *options]


def post(place, path, **body):
    return httpx.post(f"{place.url}/api/2.0/mlflow/{path}", json=body, timeout=120).raise_for_status().json()


def fill(place):
    number = post(place, "experiments/create", name="Churn")["experiment_id"]
    for name in RUNS:
        run = post(place, "runs/create", experiment_id=number, run_name=name, start_time=1700000000000)["run"]
        post(place, "runs/update", run_id=run["info"]["run_id"], status="FINISHED", end_time=1700000060000)


def experiment(place):
    names = place.sql("mlflow.db", "select name from experiments where lifecycle_stage = 'active' order by name")
    return names == [("Churn",), ("Default",), ("Pricing",)]


def runs(place):
    names = place.sql("mlflow.db", "select name from runs where lifecycle_stage = 'active' order by name")
    return names == [("baseline",), ("candidate",)]
