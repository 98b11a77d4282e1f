"""python -m kmeans human_cancer.pcl 5 euclidean human"""

from kmeans.cli.main import run

if __name__ == "__main__":
    run()
