"""A classifier from scikit-learn, or anything that makes one with its interface."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any, Self

from textfs_cli.core.errors import OptionError
from textfs_cli.steps.compare.own_code import OwnCode, blamed


class OwnClassifier(OwnCode):
    """`function(**options)` makes an unfitted classifier."""

    @classmethod
    def like(cls, model: Any) -> Self:
        """From a program's own classifier, of which each run gets a fresh copy."""
        return cls(type(model).__name__, "own", partial(_copied, model))

    @property
    def version(self) -> str | None:
        """What its results may be kept under. None for a user's code, whose changes cannot be known."""
        if self.source.split(".")[0] != "sklearn":
            return None
        import sklearn

        return str(sklearn.__version__)

    def make(self, options: Mapping[str, Any], seed: int) -> Any:
        """Every `random_state` that is left open, in a pipeline's steps too, is `seed`."""
        with blamed(self.source):
            model = self.function(**options)
            settings = model.get_params() if hasattr(model, "get_params") else {}
            for name, value in settings.items():
                if name.split("__")[-1] == "random_state" and value is None:
                    model.set_params(**{name: seed})
        return model

    def check(self, options: Mapping[str, Any]) -> None:
        """Refuse now what would fail after an hour, or would run and mean nothing."""
        from sklearn.base import is_classifier

        model = self.make(options, 0)
        predicts = hasattr(model, "fit") and hasattr(model, "predict")
        if not predicts or (hasattr(model, "__sklearn_tags__") and not is_classifier(model)):
            raise OptionError(f"{self.name} is no classifier; name one, such as sklearn.svm:LinearSVC")
        if hasattr(model, "_parameter_constraints"):
            try:
                with warnings.catch_warnings(action="ignore"):
                    model._validate_params()
            except ValueError as error:
                raise OptionError(" ".join(str(error).split())) from error


def _copied(model: Any, **options: Any) -> Any:
    from sklearn.base import clone

    return clone(model).set_params(**options)
