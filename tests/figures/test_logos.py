import numpy as np

from kmeans.figures.logos import draw_logo
from kmeans.figures.style import new_figure


def test_letters_stack_to_the_information_with_the_likeliest_on_top():
    axes = new_figure(3, 1).add_subplot()
    draw_logo(axes, [[1, 0, 0, 0], [0.25] * 4, [0, 0.75, 0, 0.25]])
    boxes = [path.get_extents() for path in axes.collections[0].get_paths()]
    bits = 2 - 0.811278
    np.testing.assert_allclose(
        [((box.x0 + box.x1) / 2, box.y0, box.y1) for box in boxes],
        [(1, 0, 2), (3, 0, bits / 4), (3, bits / 4, bits)],
        atol=1e-6,
    )
