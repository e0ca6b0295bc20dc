/* Colours for sparse matrices. */
#include "matrix.h"
#include "testing.h"

enum { WIDTH = 8, MOST_COLOURS = 256 };

static void assert_proper(const Pattern *pattern)
{
    assert_in_range(pattern->colour_count, 0, MOST_COLOURS);
    for (int sink = 0; sink < pattern->sinks; sink++) {
        bool is_taken[MOST_COLOURS] = {false};
        for (int at = pattern->starts[sink]; at < pattern->starts[sink + 1]; at++) {
            int colour = pattern->colours[pattern->members[at]];
            assert_in_range(colour, 0, pattern->colour_count - 1);
            assert_false(is_taken[colour]);
            is_taken[colour] = true;
        }
    }
}

TEST(a_mesh_of_triangles_fits_in_one_pass)
{
    enum { ACROSS = 17, DOWN = 33, NODES = ACROSS * DOWN };
    Pattern mesh = adjoin_new_pattern(NODES, NODES, 7 * NODES);
    int end = 0;
    for (int node = 0; node < NODES; node++) {
        for (int down = -1; down <= 1; down++)
            for (int across = -1; across <= 1; across++) {
                int row = node / ACROSS + down, column = node % ACROSS + across;
                if (down * across != 1 && row >= 0 && row < DOWN && column >= 0 && column < ACROSS)
                    mesh.members[end++] = row * ACROSS + column;
            }
        mesh.starts[node + 1] = end;
    }
    adjoin_colour_pattern(&mesh);
    adjoin_recolour_pattern(&mesh, WIDTH);
    assert_proper(&mesh);
    assert_int_equal(mesh.colour_count, 7);
    adjoin_free_pattern(&mesh);
}

TEST(recolouring_is_proper_and_never_worse)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        int sinks = (int)random_size(&seed, 7), groups = (int)random_size(&seed, 8), end = 0;
        size_t rarity = 1 + random_below(&seed, 40);
        Pattern pattern = adjoin_new_pattern(sinks, groups, sinks * groups);
        for (int sink = 0; sink < sinks; sink++) {
            for (int group = 0; group < groups; group++)
                if (!random_below(&seed, rarity))
                    pattern.members[end++] = group;
            pattern.starts[sink + 1] = end;
        }
        adjoin_colour_pattern(&pattern);
        int greedy = pattern.colour_count;
        adjoin_recolour_pattern(&pattern, 2 + (int)random_below(&seed, 63));
        assert_proper(&pattern);
        assert_in_range(pattern.colour_count, 0, greedy);
        adjoin_free_pattern(&pattern);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(a_mesh_of_triangles_fits_in_one_pass),
        RUNTIME_TEST(recolouring_is_proper_and_never_worse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
