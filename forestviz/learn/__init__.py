"""The builder and the learners. The window lists the learners in this order."""

from forestviz.learn.adaboost import AdaBoost
from forestviz.learn.forest import Bagging, RandomForest
from forestviz.learn.gradient import GradientBoosting
from forestviz.learn.learner import register
from forestviz.learn.single import SingleTree

for learner in (SingleTree, Bagging, RandomForest, AdaBoost, GradientBoosting):
    register(learner)
