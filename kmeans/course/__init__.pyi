from kmeans.course.comparison import compare as compare
from kmeans.course.comparison import compare_listings as compare_listings
from kmeans.course.grading.grade import grade_class as grade_class
from kmeans.course.grading.grade import score_submission as score_submission
from kmeans.course.grading.rubric import load_rubric as load_rubric
from kmeans.course.kit.assignment import load_assignment as load_assignment
from kmeans.course.kit.starter import write_kit as write_kit
