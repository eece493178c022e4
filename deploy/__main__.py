from deploy import dashboards, kustomize, values_schema
from deploy.chart import CHART, as_json

(CHART / "values.schema.json").write_text(as_json(values_schema.schema()))
for path, text in dashboards.files().items():
    path.write_text(text)
# Last, because it renders the chart with the files above.
for path, text in kustomize.files().items():
    path.write_text(text)
